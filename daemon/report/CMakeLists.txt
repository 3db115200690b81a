add_module(report USES proto method PACKAGES libarchive librsvg-2.0 pangocairo xlsxwriter)
embed_files(report report_styles ${CMAKE_CURRENT_SOURCE_DIR}/export/report.css)
