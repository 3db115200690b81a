# What `cmake --install` puts in place, and the two Debian packages that CPack makes of it.
include(GNUInstallDirs)
# Found now, as root may install with another PATH.
find_program(NODE node REQUIRED)
set(service ${PROJECT_SOURCE_DIR}/configs/service)

# Each component is one program with its unit, example config, manual and completion. The last two
# are made from its --help as it is installed.
function(install_component component program)
  set(made ${CMAKE_CURRENT_BINARY_DIR}/${component})
  install(TARGETS ${program} COMPONENT ${component})
  install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND
    \"${NODE}\" \"${CMAKE_CURRENT_SOURCE_DIR}/manual.mjs\" \"$<TARGET_FILE:${program}>\" \"${made}\")"
    COMPONENT ${component})
  install(FILES ${made}/${program}.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT ${component})
  install(FILES ${made}/${program}.bash RENAME ${program}
    DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions COMPONENT ${component})
  install(FILES ${service}/${program}.service DESTINATION lib/systemd/system COMPONENT ${component})
  install(FILES ${service}/${component}.yaml DESTINATION ${CMAKE_INSTALL_DATADIR}/${program}
    COMPONENT ${component})
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/${program}
    COMPONENT ${component})

  foreach(script IN ITEMS postinst prerm postrm)
    configure_file(${script}.in ${made}/${script} @ONLY FILE_PERMISSIONS
      OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
    list(APPEND scripts ${made}/${script})
  endforeach()
  string(TOUPPER ${component} key)
  set(CPACK_DEBIAN_${key}_PACKAGE_NAME ${program} PARENT_SCOPE)
  set(CPACK_DEBIAN_${key}_PACKAGE_CONTROL_EXTRA ${scripts} PARENT_SCOPE)
endfunction()

install_component(daemon ssdlab)
install_component(agent ssdlab-agent)
install(FILES ${service}/sysusers.conf RENAME ssdlab.conf DESTINATION lib/sysusers.d COMPONENT daemon)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The ssdlab project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "SSD test lab")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION utils)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_DAEMON_DESCRIPTION
  "The daemon with its queue, store, REST API and dashboard, and the commands that use it.")
set(CPACK_DEBIAN_DAEMON_PACKAGE_DEPENDS "fonts-liberation")
set(CPACK_DEBIAN_AGENT_DESCRIPTION
  "The agent for a test bench. It overwrites the drives that it is given.")
set(CPACK_DEBIAN_AGENT_PACKAGE_RECOMMENDS "smartmontools, e2fsprogs")
set(CPACK_DEBIAN_AGENT_PACKAGE_SUGGESTS "btrfs-progs, exfatprogs, ntfs-3g, xfsprogs")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
include(CPack)
