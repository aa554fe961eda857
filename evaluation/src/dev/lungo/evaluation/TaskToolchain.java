package dev.lungo.evaluation;

/** What a task needs on the machine, and a shell command that succeeds if it is there. */
enum TaskToolchain {
  GIT("git", "git --version"),
  GO("Go 1.19 or later", "go version | grep -E ' go1\\.(19|[2-9][0-9])'"),
  JAVA("a JDK 17 or later", "javac --release 17 -version"),
  PYTHON("Python 3.9 or later", "python3 -c 'import sys; assert sys.version_info >= (3, 9)'"),
  RUST("Cargo and a linker", "cargo --version && echo 'fn main() {}' | rustc --edition 2021 -"),
  TYPESCRIPT("Node.js 22.18 or later", "echo 'export const n: number = 1' > a.mts && node a.mts");

  final String description;
  final String probe;

  TaskToolchain(String description, String probe) {
    this.description = description;
    this.probe = probe;
  }
}
