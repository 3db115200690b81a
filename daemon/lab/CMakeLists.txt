add_module(lab USES db import method report schedule trace)
