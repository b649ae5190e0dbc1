"""Running stages of jobs on threads or a cluster, with checkpoints, into an output folder."""
