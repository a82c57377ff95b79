"""Settings, files and cached results: the one API that the server and the command line both call."""
