"""Taking jobs, and sharing them among this machine's cores or a cluster."""
