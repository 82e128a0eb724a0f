"""Where worlds and the engine meet: settings, runs and their folders."""
