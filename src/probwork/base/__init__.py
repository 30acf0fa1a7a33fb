"""What every layer may use: places in the text, errors, limits and clocks. Nothing here knows any probability."""
