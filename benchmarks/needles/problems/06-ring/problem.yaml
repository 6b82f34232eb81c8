name: Ring
