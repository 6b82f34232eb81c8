"""What a spec's asserts ask of each step, so that inputs are built valid and not sifted."""
