package dev.lungo.extension.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;

/** Names a server's tools and prompts, in a form that every provider accepts. */
final class McpNames {
  private static final int MAX_LENGTH = 64;
  private static final int MAX_SERVER_LENGTH = 32;

  private McpNames() {}

  /**
   * {@code mcp__server__item}. A name that had to be changed ends in a hash of the original, so it
   * depends on no other name and stays the same from run to run.
   */
  static String of(String server, String item) {
    String owner = safe(server).replaceAll("_+", "_");
    if (("mcp__" + owner + "__" + item).length() > MAX_LENGTH) {
      owner = owner.substring(0, Math.min(owner.length(), MAX_SERVER_LENGTH));
    }
    owner = owner.replaceFirst("_$", "");
    String name = "mcp__" + owner + "__" + safe(item);
    if (name.length() <= MAX_LENGTH && owner.equals(server) && safe(item).equals(item)) {
      return name;
    }
    String hash =
        "_"
            + UUID.nameUUIDFromBytes((server + "\0" + item).getBytes(UTF_8))
                .toString()
                .substring(0, 8);
    return name.substring(0, Math.min(name.length(), MAX_LENGTH - hash.length())) + hash;
  }

  static String safe(String text) {
    return text.replaceAll("[^A-Za-z0-9_-]", "_");
  }
}
