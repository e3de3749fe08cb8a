from_debian firefox-esr
