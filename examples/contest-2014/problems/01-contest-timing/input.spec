d: int(11, 14); h: int(0, 23); m: int(0, 59)  # the day, the hour and the minute when Mira stops
