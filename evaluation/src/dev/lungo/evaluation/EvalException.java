package dev.lungo.evaluation;

/** Ends the run with a message that names the cause and the way out. */
final class EvalException extends RuntimeException {
  final int exitStatus;

  private EvalException(int exitStatus, String message) {
    super(message);
    this.exitStatus = exitStatus;
  }

  static EvalException failed(String message) {
    return new EvalException(1, message);
  }

  static EvalException usage(String message) {
    return new EvalException(2, message);
  }
}
