from_conda ffmpeg=7.1
