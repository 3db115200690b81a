add_module(steps USES engine drive files replay sim)
