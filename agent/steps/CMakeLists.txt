add_module(steps USES engine drive files pages replay sim)
