package dev.lungo.config;

/** The version of this release. A test checks that it equals the one in {@code pom.xml}. */
public final class LungoVersion {
  public static final String CURRENT = "0.1.0";

  private LungoVersion() {}
}
