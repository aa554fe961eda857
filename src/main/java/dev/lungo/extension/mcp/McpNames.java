package dev.lungo.extension.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;

/** Names for the model and the user that every provider accepts. */
final class McpNames {
  private static final int LONGEST = 64;
  private static final int LONGEST_SERVER = 32;

  private McpNames() {}

  /**
   * {@code mcp__server__item}. A name that had to be changed ends in a hash of the original, so it
   * depends on no other name and stays the same from run to run.
   */
  static String of(String server, String item) {
    String owner = safe(server).replaceAll("_+", "_");
    owner = owner.substring(0, Math.min(owner.length(), LONGEST_SERVER)).replaceFirst("_$", "");
    String name = "mcp__" + owner + "__" + safe(item);
    if (name.length() <= LONGEST && owner.equals(server) && safe(item).equals(item)) {
      return name;
    }
    String hash =
        "_"
            + UUID.nameUUIDFromBytes((server + "\0" + item).getBytes(UTF_8))
                .toString()
                .substring(0, 8);
    return name.substring(0, Math.min(name.length(), LONGEST - hash.length())) + hash;
  }

  private static String safe(String text) {
    return text.replaceAll("[^A-Za-z0-9_-]", "_");
  }
}
