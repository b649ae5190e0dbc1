"""Playing tables: tasks on threads or a cluster, their checkpoints, and their outcomes."""
