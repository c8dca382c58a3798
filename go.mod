// A Go module holds nothing above its root, so for bindings/go to reach lib/ the root is here.
module fastrand.example/fastrand

go 1.24

require github.com/google/uuid v1.6.0
