from_conda ffmpeg
