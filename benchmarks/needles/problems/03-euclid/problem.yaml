name: Euclid
