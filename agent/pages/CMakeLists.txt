add_module(pages USES engine proto)
