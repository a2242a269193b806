"""Running long work: on threads, processes or a cluster, and again from where it stopped."""
