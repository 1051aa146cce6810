// Passing a lambda to a function that cannot be a template.
#pragma once

namespace ledge {

template <class Signature>
class Callback;

// Borrows the lambda, so it is only for parameters.
template <class Result, class... Args>
class Callback<Result(Args...)> {
 public:
  template <class Lambda>
  Callback(const Lambda& lambda)  // NOLINT(google-explicit-constructor)
      : lambda_(&lambda),
        call_([](const void* of, Args... args) { return (*static_cast<const Lambda*>(of))(args...); }) {}

  Result operator()(Args... args) const { return call_(lambda_, args...); }

 private:
  const void* lambda_;
  Result (*call_)(const void*, Args...);
};

}  // namespace ledge
