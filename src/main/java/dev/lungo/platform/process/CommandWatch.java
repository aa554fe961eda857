package dev.lungo.platform.process;

/** Observes one command from its start to its end, and sees all of its output. */
public interface CommandWatch {
  /** Observes nothing. */
  CommandWatch NONE =
      new CommandWatch() {
        @Override
        public Shell around(Shell shell) {
          return shell;
        }

        @Override
        public String end(Shell.Ran ran) {
          return "";
        }
      };

  /** What a command is run for, as far as its words show. */
  enum Purpose {
    /** It only shows text, such as a file, a diff or matches. */
    READ,
    /** It builds, tests or lints. */
    CHECK,
    /** It is a check that has ended well, and its runner reports that the tests passed. */
    PASSED_CHECK,
    UNKNOWN
  }

  /**
   * Whether the output that arrives now is a check's, in a line that also prints other text. The
   * line's {@link #purpose} is then that of the other text.
   */
  default boolean isInCheck() {
    return false;
  }

  /** This may parse the command, so ask only if the answer matters. */
  default Purpose purpose() {
    return Purpose.UNKNOWN;
  }

  /** The shell through which the command must be started. */
  Shell around(Shell shell);

  /**
   * Called once, when the command has ended or timed out.
   *
   * @return a failure that an exit status of 0 would hide, such as "2 tests failed", or else an
   *     empty string
   */
  String end(Shell.Ran ran);
}
