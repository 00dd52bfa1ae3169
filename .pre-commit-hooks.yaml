# Only .star files by default, since .txt is also every other text file. For a folder of .txt
# records, set `files` in your own configuration. `args` ends in --, so that a file named -a.star
# is not read as an option; end your own `args` with it too.
- id: starnote-validate
  name: starnote validate
  description: Replay star-halma records through the rules.
  entry: starnote validate --quiet
  args: [--]
  language: python
  files: \.star(\.gz)?$
- id: starnote-fmt
  name: starnote fmt
  description: Put star-halma records in the written form.
  entry: starnote fmt
  args: [--]
  language: python
  files: \.star(\.gz)?$
