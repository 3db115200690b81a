add_module(lab USES db method schedule trace)
