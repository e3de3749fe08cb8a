from_conda ffmpeg=8
