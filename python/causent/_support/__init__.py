"""What every package uses: checks of options, errors, files, threads and limits."""
