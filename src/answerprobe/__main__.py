from answerprobe.cli import main

main(prog_name="answerprobe")
