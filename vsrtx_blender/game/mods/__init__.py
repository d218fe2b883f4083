"""Where assets come from: the install, mod folders and zips, their load order and patches."""
