package dev.lungo.platform.testreport;

import dev.lungo.platform.testreport.LineShapes.Shape;

/** A line that a digest may show. */
final class OutputLine {
  /** Why a line would be shown. */
  enum Group {
    /** The first line and the last few. */
    ENDS,
    /** A failure's title, values or place, or a summary. */
    FAILURE,
    WARNING,
    /** The rest of a message, which is indented under its title. */
    MESSAGE,
    /** Source code and outer frames. They help, but the model can read the files. */
    CONTEXT,
    /** Any other line. */
    REST,
    /** It is not shown. */
    NONE
  }

  final long number;

  /** Its position among the lines that are no filler. A jump in it is a gap to be marked. */
  final long position;

  final String text;
  final Shape shape;

  /** Its position among the lines of its shape, from 1. */
  final long index;

  /** The hashes of its numbers. */
  final int[] numbers;

  /** Whether one of its numbers has a value that no earlier line of its shape had. */
  final boolean hasNewValue;

  /** Whether it is the first of its shape, or has a rare number. */
  boolean rare;

  LineKind kind;
  Group group = Group.NONE;

  /** Whether the same text came earlier, unless it is the title of a new failure. */
  boolean duplicate;

  /** Whether it closely follows a failure or a warning, and so may be a part of it. */
  boolean detail;

  /** Whether its place is listed in the note of an equal message. */
  boolean listed;

  /** A remark to show under it, or an empty string. */
  String note = "";

  OutputLine(long number, long position, String text, Shape shape, LineKind kind) {
    this.number = number;
    this.position = position;
    this.text = text;
    this.shape = shape;
    this.kind = kind;
    this.index = shape.count;
    this.numbers = shape.numbers.clone();
    this.hasNewValue = shape.frequency(numbers) == 1;
  }

  int indent() {
    return text.length() - text.stripLeading().length();
  }

  boolean isProblem() {
    return kind == LineKind.FAILURE || kind == LineKind.WARNING;
  }
}
