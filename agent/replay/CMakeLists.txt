add_module(replay USES engine proto)
