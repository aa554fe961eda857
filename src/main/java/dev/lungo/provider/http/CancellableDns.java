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

/** Resolves host names in a way that can be cancelled, which the system's resolver cannot. */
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

  /** All are alike, because OkHttp reuses a connection only for an equal resolver. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CancellableDns;
  }

  @Override
  public int hashCode() {
    return 0;
  }
}
