package dev.lungo.provider.http;

import dev.lungo.conversation.Cancellation;
import dev.lungo.platform.process.BackgroundThreads;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import okhttp3.Dns;
import org.jspecify.annotations.Nullable;

/**
 * Resolves host names on another thread, because a call to the system's resolver cannot be
 * cancelled.
 */
final class CancellableDns implements Dns {
  private final Cancellation cancellation;

  CancellableDns(Cancellation cancellation) {
    this.cancellation = cancellation;
  }

  @Override
  public List<InetAddress> lookup(String host) throws UnknownHostException {
    CompletableFuture<List<InetAddress>> found =
        BackgroundThreads.call("dns", () -> SYSTEM.lookup(host));
    try {
      return cancellation.interruptibly(found::get);
    } catch (ExecutionException | InterruptedException failure) {
      throw (UnknownHostException) new UnknownHostException(host).initCause(failure);
    }
  }

  /** All instances are equal, because OkHttp reuses a connection only if its resolver is equal. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CancellableDns;
  }

  @Override
  public int hashCode() {
    return 0;
  }
}
