package dev.lungo.builtin.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;

/**
 * The encoding in which the tools read and write one file.
 *
 * @param reason why it was chosen, for the model; empty if the bytes leave no question
 * @param unsure whether it is a guess, or the bytes speak against it
 * @param needsBom whether a new file starts with a byte order mark
 */
public record FileEncoding(Charset charset, String reason, boolean unsure, boolean needsBom) {
  static final FileEncoding PLAIN = new FileEncoding(UTF_8, "", false, false);

  private static final String HOW_TO_CHANGE =
      " If the text looks wrong, give read_file the argument encoding, such as \"cp1250\"."
          + " Edits and searches then use it too.";

  /** What to tell the model with some text that it reads. Empty for ordinary UTF-8. */
  String readNote(String shown) {
    boolean damaged = shown.indexOf('\uFFFD') >= 0;
    if (!unsure && !damaged && isOrdinary()) {
      return "";
    }
    return "[Read as "
        + describe()
        + "."
        + (damaged ? " \uFFFD may stand for bytes that are not valid in it." : "")
        + (unsure || damaged ? HOW_TO_CHANGE : "")
        + "]";
  }

  /** What follows the file's name in the result of a search. */
  public String searchNote() {
    return unsure ? " [read as " + describe() + "]" : "";
  }

  /** A sentence for the result of saving some text. Empty if the encoding made no difference. */
  String saveNote(String sent) {
    boolean sameBytes = new String(sent.getBytes(charset), UTF_8).equals(sent);
    return !needsBom && (sameBytes || isOrdinary()) ? "" : " Saved as " + describe() + ".";
  }

  private boolean isOrdinary() {
    return reason.isEmpty() || charset.equals(UTF_8);
  }

  private String describe() {
    return charset + (needsBom ? " with a BOM" : "") + (reason.isEmpty() ? "" : ", " + reason);
  }
}
