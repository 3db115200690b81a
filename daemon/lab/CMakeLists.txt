add_module(lab USES db method report schedule trace)
