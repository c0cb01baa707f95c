"""`Client.grade` in the calling conventions of others. An adapter holds only names and paths, so it can be pickled."""
