from_conda ffmpeg=6
