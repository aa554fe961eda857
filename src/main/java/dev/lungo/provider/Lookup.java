package dev.lungo.provider;

import dev.lungo.conversation.Background;
import dev.lungo.conversation.Cancellation;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import okhttp3.Dns;
import org.jspecify.annotations.Nullable;

/** Resolves host names in a way that can be cancelled, which the system's resolver cannot. */
final class Lookup implements Dns {
  private final Cancellation cancellation;

  Lookup(Cancellation cancellation) {
    this.cancellation = cancellation;
  }

  @Override
  public List<InetAddress> lookup(String host) throws UnknownHostException {
    CompletableFuture<List<InetAddress>> found = Background.call("dns", () -> SYSTEM.lookup(host));
    try {
      return cancellation.interruptibly(found::get);
    } catch (ExecutionException | InterruptedException failure) {
      throw (UnknownHostException) new UnknownHostException(host).initCause(failure);
    }
  }

  /** All are alike, because OkHttp reuses a connection only for an equal resolver. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Lookup;
  }

  @Override
  public int hashCode() {
    return 0;
  }
}
