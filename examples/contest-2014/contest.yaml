format: 1
name: Example Contest 2014
time_limit: 1.0
memory_limit: 256
quorum: 3
