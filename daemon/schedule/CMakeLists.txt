add_module(schedule USES proto)
