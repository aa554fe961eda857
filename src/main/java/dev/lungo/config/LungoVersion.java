package dev.lungo.config;

/** The release that this is. A test holds it equal to the one in {@code pom.xml}. */
public final class LungoVersion {
  public static final String CURRENT = "0.1.0";

  private LungoVersion() {}
}
