add_module(db USES proto PACKAGES icu-uc sqlite3)
file(GLOB migrations CONFIGURE_DEPENDS migrations/*.sql)
embed_files(db db_migrations ${migrations})
