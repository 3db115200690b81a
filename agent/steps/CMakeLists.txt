add_module(steps USES engine drive sim)
