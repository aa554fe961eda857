package dev.lungo.platform.files;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;

/** SHA-256, which every JDK must have, without the checked exception. */
public final class Sha256 {
  private static final int REMEMBERED_FROM = 1 << 10;
  private static final int REMEMBERED_TO = 1 << 20;

  /** An edit's bytes are hashed for its checkpoint, when they are read back, and for the log. */
  private static volatile Hashed last = new Hashed(new byte[0], new byte[0]);

  private record Hashed(byte[] bytes, byte[] hash) {}

  private Sha256() {}

  public static MessageDigest digest() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException impossible) {
      throw new AssertionError(impossible);
    }
  }

  public static byte[] of(byte[] bytes) {
    if (bytes.length < REMEMBERED_FROM || bytes.length > REMEMBERED_TO) {
      return digest().digest(bytes);
    }
    Hashed known = last;
    if (!Arrays.equals(known.bytes(), bytes)) {
      known = new Hashed(bytes.clone(), digest().digest(bytes));
      last = known;
    }
    return known.hash().clone();
  }
}
