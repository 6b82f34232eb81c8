name: Needles
quorum: 1
