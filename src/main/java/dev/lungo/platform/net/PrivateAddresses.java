package dev.lungo.platform.net;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;

/** Distinguishes public addresses from those of this machine and of private networks. */
public final class PrivateAddresses {
  /** The reserved ranges that the JDK has no test for, as three bytes and a prefix length. */
  private static final int[][] RESERVED = {
    {0, 0, 0, 8}, {100, 64, 0, 10}, {192, 0, 0, 24}, {198, 18, 0, 15}, {240, 0, 0, 4}
  };

  private static final byte[] NAT64 = {0, 0x64, -1, (byte) 0x9b, 0, 0, 0, 0, 0, 0, 0, 0};

  private PrivateAddresses() {}

  public static boolean isPublic(InetAddress address) throws UnknownHostException {
    if (address.isLoopbackAddress()
        || address.isLinkLocalAddress()
        || address.isSiteLocalAddress()
        || address.isMulticastAddress()) {
      return false;
    }
    byte[] bytes = address.getAddress();
    if (bytes.length == 4) {
      int value = ByteBuffer.wrap(bytes).getInt();
      return Arrays.stream(RESERVED)
          .noneMatch(
              net -> (value ^ (net[0] << 24 | net[1] << 16 | net[2] << 8)) >>> (32 - net[3]) == 0);
    } else if (Arrays.equals(bytes, 0, NAT64.length, NAT64, 0, NAT64.length)) {
      return isPublic(InetAddress.getByAddress(Arrays.copyOfRange(bytes, 12, 16)));
    } else if (bytes[0] == 0x20 && bytes[1] == 0x02) { // 6to4
      return isPublic(InetAddress.getByAddress(Arrays.copyOfRange(bytes, 2, 6)));
    }
    return (bytes[0] & 0xe0) == 0x20; // Only 2000::/3 is global.
  }

  /**
   * The address of a host that is an IP literal or {@code localhost}, and so needs no DNS look-up.
   */
  public static Optional<InetAddress> literal(String host) throws UnknownHostException {
    if (host.equals("localhost")) {
      return Optional.of(InetAddress.getLoopbackAddress());
    }
    String octet = "(25[0-5]|2[0-4]\\d|1?\\d?\\d)";
    return host.contains(":") || host.matches("(" + octet + "\\.){3}" + octet)
        ? Optional.of(InetAddress.getByName(host))
        : Optional.empty();
  }
}
