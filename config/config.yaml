# The defaults. Lay your own file over them with --configfile; README.md here describes every key.
study: demo
local_data: null
threads: null
cluster: {}
predictions: {}
