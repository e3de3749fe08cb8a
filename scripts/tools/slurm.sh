from_debian slurmctld slurmd slurm-client
