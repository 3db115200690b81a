add_module(fio USES proto)
